"""Where the project's own files are, whatever the working folder."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SCHEMAS = ROOT / "workflow" / "schemas"
PUBLISHED = ROOT / "workflow" / "published"
FIGURE_SUFFIXES = (".pdf", ".png")
