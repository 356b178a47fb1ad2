"""Leaving the command promptly on Ctrl-C, whatever it is doing."""

import os
import signal
import socket
import sys
import threading
import time
from types import FrameType
from typing import NoReturn

import click

SECONDS_TO_TIDY = 1.0
_leaving = threading.Lock()


def watch() -> threading.Event:
    """Give the work a moment to roll back and tidy up, then leave whether it has or not.

    Python runs a handler only between bytecodes, so a thread waits for the signal itself.
    """
    interrupted = threading.Event()
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # a background job of a script
        return interrupted
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())

    def interrupt(number: int, frame: FrameType | None) -> None:
        interrupted.set()
        sys.unraisablehook = lambda unraisable: None
        raise KeyboardInterrupt

    def wait() -> None:
        while receiver.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(SECONDS_TO_TIDY)
        leave()

    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=wait, daemon=True).start()
    return interrupted


def leave() -> NoReturn:
    with _leaving:
        click.echo("Interrupted: unfinished work was not saved.", err=True)
        # A transaction is safe from any exit, and a normal one would wait for the kernels.
        os._exit(130)
