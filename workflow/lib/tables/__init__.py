"""The Markdown tables of the papers and the benchmarks."""
