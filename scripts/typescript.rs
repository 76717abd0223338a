//! Prints the TypeScript declarations of the client protocol. `make types` saves them.

use std::collections::BTreeMap;

use surefoot::protocol::client::{ClientMessage, WorkerMessage};
use surefoot::protocol::native::{FromNativeHost, ToNativeHost};
use ts_rs::{Config, TS, TypeVisitor};

/// Every named type that the visited ones reach, by name.
#[derive(Default)]
struct Declarations {
    config: Config,
    found: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only derived types have a path; the others are TypeScript's own.
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.found.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let mut declarations = Declarations::default();
    declarations.visit::<ClientMessage>();
    declarations.visit::<WorkerMessage>();
    declarations.visit::<FromNativeHost>();
    declarations.visit::<ToNativeHost>();
    println!("// Generated from src/protocol by `make types`. Do not edit.\n");
    declarations.found.values().for_each(|declaration| println!("{declaration}"));
}
