"""From the config to each job's settings and files.

Only the rules import this package. An edit here reruns the jobs whose params or inputs it changes.
"""
