"""Each module here is a suite.

Its docstring's first line is its help, and `run(bench)` yields its tables. It may also define
`add_options(parser)`.
"""
