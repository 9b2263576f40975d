"""One architecture per file behind one interface. Arrays in, probabilities out."""
