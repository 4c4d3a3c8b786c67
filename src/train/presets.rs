//! The configurations built into the program.

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("presets/", $name, ".toml")))),*]
    };
}

/// Each preset's name and TOML text.
pub const PRESETS: &[(&str, &str)] = presets![
    "default",
    "builtin",
    "finetune",
    "tiny",
    "bilstm",
    "attention",
    "clm6",
    "clm1",
    "clm1-s",
    "clm1-j",
    "crf"
];
