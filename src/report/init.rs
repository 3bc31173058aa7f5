//! What `init` wrote, and what to run next.

use std::path::Path;

use super::{Outline, Report, Table, plural};
use crate::commands::init::server::Rulebook;
use crate::commands::init::{Starter, StarterFile};
use crate::play::language::Language;

impl Report for Starter {
    fn outline(&self, _: Language) -> Outline {
        outline(&self.folder, &self.files, self.advice.clone(), &self.next)
    }

    fn passed(&self) -> bool {
        true
    }
}

impl Report for Rulebook {
    fn outline(&self, _: Language) -> Outline {
        let path = &self.files[0].path;
        let advice = format!(
            "Put your server's messages into the `server` block of {path}. \
             Your server must listen on $PORT."
        );
        let next = format!("renuncio check --spec {path} --server-cmd 'npm start'");
        outline(&self.folder, &self.files, Some(advice), &next)
    }

    fn passed(&self) -> bool {
        true
    }
}

fn outline(folder: &Path, files: &[StarterFile], advice: Option<String>, next: &str) -> Outline {
    let rows = files.iter().map(|file| match file.written {
        true => ["wrote", file.path.as_str(), file.purpose],
        false => [
            "kept",
            file.path.as_str(),
            "already exists, and was not overwritten",
        ],
    });
    let written = files.iter().filter(|file| file.written).count();
    let mut enter = String::new();
    if folder != Path::new(".") {
        enter = format!("cd {} && ", shell_words::quote(&folder.to_string_lossy()));
    }

    let mut outline = Outline::new();
    outline.table(Table::new(["", "File", "Purpose"]).rows(rows));
    if let Some(advice) = advice {
        outline.paragraph(advice);
    }
    outline
        .command("Next", enter + next)
        .verdict(format!("{} written", plural(written as u64, "file")));
    outline
}
