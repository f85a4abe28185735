//! Code that the page downloads after it has started.
//!
//! The site's engine is built with `--cfg split`, and then cut up by what each entry point of
//! `web/parts.rs` can reach. Code that is only reached through a [`Deferred`] therefore goes to the
//! part that installs it. In any other build it is simply there.

use std::cell::Cell;
use std::sync::OnceLock;

thread_local! {
    static MISSED: Cell<bool> = const { Cell::new(false) };
}

/// What `work` gives, unless it wanted code that has not arrived. That would be a wrong answer.
pub fn if_loaded<T>(work: impl FnOnce() -> T) -> Option<T> {
    let missed_before = MISSED.replace(false);
    let result = work();
    if MISSED.replace(missed_before) { None } else { Some(result) }
}

/// Passes on code that was looked for, and spoils the work in hand if there is none.
pub fn wanted<T>(code: Option<T>) -> Option<T> {
    if code.is_none() {
        MISSED.set(true);
    }
    code
}

/// A function, or a table, that may not have arrived.
#[allow(missing_docs)]
pub trait Deferred {
    type Function: Copy + 'static;
    const FUNCTION: Self::Function;

    fn slot() -> &'static OnceLock<Self::Function>;

    #[cfg(split)]
    fn install() {
        // Seeing that the slot only ever holds this, the optimiser would call it directly.
        _ = Self::slot().set(std::hint::black_box(Self::FUNCTION));
    }

    /// For work that has a right answer without it too.
    fn peek() -> Option<Self::Function> {
        if cfg!(split) { Self::slot().get().copied() } else { Some(Self::FUNCTION) }
    }

    fn get() -> Option<Self::Function> {
        wanted(Self::peek())
    }
}

/// `deferred!(Name: fn(…) = function)` declares a [`Deferred`].
#[doc(hidden)]
#[macro_export]
macro_rules! deferred {
    ($visibility:vis $name:ident: $type:ty = $function:expr) => {
        $visibility struct $name;

        impl $crate::parts::Deferred for $name {
            type Function = $type;
            const FUNCTION: $type = $function;

            fn slot() -> &'static std::sync::OnceLock<$type> {
                static SLOT: std::sync::OnceLock<$type> = std::sync::OnceLock::new();
                &SLOT
            }
        }
    };
}

/// Declares functions whose bodies arrive later, and the `install` that brings them all. Until
/// then each gives its type's default. A `get fn` thereby spoils the work in hand. A `peek fn` does
/// not, which suits what only findings and fixes need.
macro_rules! later {
    ($(
        $ask:ident fn $name:ident $(<$life:lifetime>)? ($($argument:ident: $type:ty),* $(,)?)
            $(-> $result:ty)? $body:block
    )*) => {
        struct Later {
            $($name: $(for<$life>)? fn($($type),*) $(-> $result)?,)*
        }

        $crate::deferred!(Slot: &'static Later = &Later { $($name: |$($argument),*| $body,)* });

        #[cfg(split)]
        pub fn install() {
            <Slot as $crate::parts::Deferred>::install();
        }

        $(pub(super) fn $name $(<$life>)? ($($argument: $type),*) $(-> $result)? {
            match <Slot as $crate::parts::Deferred>::$ask() {
                Some(later) => (later.$name)($($argument),*),
                None => Default::default(),
            }
        })*
    };
}
pub(crate) use later;
