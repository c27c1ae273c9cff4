//! A 2D platformer engine in which a level is a data file, and a level can be tested.
