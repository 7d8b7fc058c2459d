"""From a file or a name to a data set, in steps that `loading` runs.

`readers/` turn bytes into cells, `parsing/` turns cells into typed columns, and `inference/` decides their `schema`.
`assembling` makes a `dataset` of them, and `task` sets its classes. `checks/` and `units/` then guard its scores.
`difficulty/` measures how hard it is.
"""
