"""The parts of the `subsets` solver: search, weigh and judge sets of terms."""
