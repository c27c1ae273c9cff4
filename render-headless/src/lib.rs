//! A CPU rasteriser for the Gamma platformer engine.
