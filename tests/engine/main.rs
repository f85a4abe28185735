//! Tests of the engine through its public interface.

mod cases;
mod reported;
mod support;
