//! The CRF baseline, trained on the sample.

use std::fs;

use crate::{FABLE, assert_refused, in_repository, judou, pauses, tag, train};

const CONFIG: &str = "[corpus]\ndevelopment = 0.0\n[model]\nkind = 'crf'\nmin_count = 1\niterations = 30\n";

#[test]
fn it_learns_its_text_in_either_script_and_is_less_sure_of_another() {
    let model = train("crf", CONFIG, &[]);
    assert_eq!(tag(&model, "子曰学而时习之不亦说乎"), "子曰。学而时习之。不亦说乎。");
    assert_eq!(tag(&model, "子曰學而時習之不亦說乎"), "子曰。學而時習之。不亦說乎。");
    assert!(pauses(&model, "子曰学而时习之")[1] > 0.9);
    assert!(pauses(&model, FABLE).iter().any(|pause| (0.2..0.8).contains(pause)));
    assert_eq!(pauses(&model, ""), [0.0; 0]);
    assert!(pauses(&model, &"𠀀".repeat(5000)).iter().all(|pause| (0.0..=1.0).contains(pause)));
}

#[test]
fn with_six_stops_it_tells_them_apart() {
    let model = train("crf-6", &format!("{CONFIG}stops = 'six'\n"), &[]);
    assert_eq!(tag(&model, "子曰学而时习之不亦说乎"), "子曰：学而时习之，不亦说乎？");
}

#[test]
fn a_file_of_format_1_gives_the_answers_it_always_gave_and_notices_damage() {
    let model = in_repository("tests/core/format-1/crf.safetensors");
    assert_eq!(
        tag(&model, FABLE),
        "宋人有耕田者田中有株。兔走觸株。折頸而死。因釋其耒而守株。冀復得兔。兔不可復得而身為宋國笑。"
    );

    let (mut bytes, damaged) = (fs::read(&model).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let offsets = bytes.windows(4).position(|magic| magic == b"lCRF").unwrap() + 32;
    bytes[offsets..][..4].fill(0xff);
    fs::write(&damaged, bytes).unwrap();
    assert_refused(judou().args(["tag", "--text", "学而", "--model"]).arg(damaged.path()), "damaged");
}
