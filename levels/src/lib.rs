//! Level files for the Gamma platformer engine: TOML, JSON, Tiled and LDtk.
