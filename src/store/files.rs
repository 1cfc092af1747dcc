//! Where state is kept, and that only its owner can read it.

use std::fs::{DirBuilder, OpenOptions};
use std::path::{Path, PathBuf};

use crate::model::{ConfigError, Variables};

pub fn state_folder(variables: &Variables) -> Result<Option<PathBuf>, ConfigError> {
    let usual = || dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("tillgate"));
    Ok(folder_in(variables, "STATE_DIR")?.or_else(usual))
}

/// The folder that the variable with this key names.
pub fn folder_in(variables: &Variables, key: &str) -> Result<Option<PathBuf>, ConfigError> {
    variables.parse(key, |path| match path.contains("${") || path.starts_with('~') {
        true => Err("has a `~` or `${…}` that was not expanded. Give the folder's full path.".to_owned()),
        false => std::path::absolute(path).map_err(|error| format!("is not a path: {error}.")),
    })
}

/// Makes it, and those above it, if they are missing.
pub fn private_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Options that make a missing file.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}
