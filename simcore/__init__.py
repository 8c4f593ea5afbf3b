"""The simulation: it owns time, and decides who lifts what, and when."""
