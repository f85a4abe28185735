//! Replays what the real tools did, with none of them installed, and checks properties.

#[allow(dead_code)]
mod compare;
#[allow(dead_code)]
#[path = "../conformance/dice.rs"]
mod dice;
mod fixture;
mod properties;
#[path = "../conformance/words.rs"]
mod words;

use argvlens::report::analyze;

use fixture::Fixture;

/// Every fixture, with its file and line.
fn fixtures() -> Vec<(String, Fixture)> {
    let mut all = Vec::new();
    for entry in fixture::folder().read_dir().unwrap().map(Result::unwrap) {
        let name = |line| format!("{}:{line}", entry.file_name().display());
        all.extend((1..).map(name).zip(fixture::load(&entry.path())));
    }
    all
}

fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n\n"));
}

fn replay(fixture: &Fixture) -> Result<(), String> {
    compare::reading(&analyze(&fixture.input, &fixture.options()), &fixture.observed)?;
    if let Some(conversion) = &fixture.conversion {
        let equivalent = conversion.equivalent(&fixture.sh)?;
        // No tool has seen a text that has changed since, so our own reading has to stand in.
        match equivalent.text == fixture.input {
            true => compare::writing(&conversion.intended, &fixture.observed)?,
            false => compare::runs(equivalent.read_back.as_slice(), &conversion.intended, false)?,
        };
    }
    Ok(())
}

#[test]
fn we_agree_with_every_recorded_run() {
    let failure = |(name, fixture): &(String, Fixture)| {
        replay(fixture).err().map(|why| format!("{name}\n{}\n=> {why}", fixture.input))
    };
    assert_none(&fixtures().iter().filter_map(failure).collect::<Vec<_>>());
}
