//! How a Gamma world looks: templates, camera, lights and HUD, turned into frames.
