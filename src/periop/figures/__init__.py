"""Drawing: every figure is SVG from here."""
