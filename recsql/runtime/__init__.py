"""What every layer runs on: options, threads, progress and the shipped SQL."""
