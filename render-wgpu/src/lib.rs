//! A wgpu renderer for the Gamma platformer engine.
