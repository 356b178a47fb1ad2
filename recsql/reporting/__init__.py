"""The report: one HTML file on how good a model is, and why."""

from recsql.reporting.run import Report, report
