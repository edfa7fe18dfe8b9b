"""From a user's file, table or array to tidy runs.

`formats/` turns bytes into named arrays or tables, and `tables/` reads a table's header and cells.
`axes/` finds the axes in either, and `fields/` the variables on them. `files.read` joins these
steps into a Dataset, and `to_runs.as_runs` tidies a Dataset into runs.
"""
