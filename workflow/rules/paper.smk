"""The tables and figures of the DLrSR paper."""
