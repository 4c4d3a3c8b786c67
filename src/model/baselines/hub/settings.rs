//! The environment, read as Python's huggingface_hub reads it, so that both use one cache on every system.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use reqwest::Url;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT_SECONDS: u32 = 30;

pub struct Settings {
    pub endpoint: Url,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub offline: bool,
    /// How long the server may send nothing.
    pub timeout: Duration,
}

impl Settings {
    pub fn from_environment() -> Result<Self, String> {
        let user_cache = path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let home = path("HF_HOME").or_else(|| Some(user_cache?.join("huggingface")));
        let in_home = |name: &str| home.as_ref().map(|home| home.join(name));
        let cache = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")).or_else(|| in_home("hub"));
        let saved_token = || fs::read_to_string(path("HF_TOKEN_PATH").or_else(|| in_home("token"))?).ok();
        let token = text("HF_TOKEN").or_else(saved_token).map(|token| token.trim().to_owned());
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.into());
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|value| value.parse().ok());
        Ok(Self {
            endpoint: Url::parse(&endpoint).map_err(|error| format!("HF_ENDPOINT is no URL ({error})"))?,
            cache: cache.ok_or("there is no home folder for the cache; set HF_HOME")?,
            token: token.filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_on("HF_HUB_OFFLINE"),
            timeout: Duration::from_secs(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into()),
        })
    }
}

fn text(variable: &str) -> Option<String> {
    env::var(variable).ok().filter(|value| !value.is_empty())
}

fn path(variable: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(variable).filter(|value| !value.is_empty())?);
    path.strip_prefix("~").map_or_else(|_| Some(path.clone()), |rest| Some(env::home_dir()?.join(rest)))
}

fn is_on(variable: &str) -> bool {
    text(variable).is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}
