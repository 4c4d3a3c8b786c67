//! The CRF baseline, trained on the sample.

use std::fs;

use crate::{assert_refused, judou, stdout, train};

#[test]
fn it_learns_its_text_in_either_script_and_notices_damage() {
    let config =
        "[model]\nkind = 'crf'\nstops = 'six'\nmin_count = 1\niterations = 30\n[corpus]\ndevelopment = 0.0\n";
    let model = train("crf", config, &[]).join("model.safetensors");
    let tag = |text: &str| {
        let mut command = judou();
        command.args(["tag", "--marks", "breaks", "--text", text, "--model"]).arg(&model);
        command
    };
    assert_eq!(stdout(&mut tag("子曰学而时习之不亦说乎")).trim(), "子曰。学而时习之。不亦说乎。");
    assert_eq!(stdout(&mut tag("子曰學而時習之不亦說乎")).trim(), "子曰。學而時習之。不亦說乎。");

    let mut bytes = fs::read(&model).unwrap();
    let offsets = bytes.windows(4).position(|magic| magic == b"lCRF").unwrap() + 32;
    bytes[offsets..][..4].fill(0xff);
    fs::write(&model, bytes).unwrap();
    assert_refused(&mut tag("学而"), "damaged");
}
