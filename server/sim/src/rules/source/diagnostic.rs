//! [`Diagnostics`]: faults shown in the text that caused them, for people and for editors.

use std::{cell::LazyCell, fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use super::{Source, outline::Outline, setting};
use crate::{Fault, Faults};

/// The most of a line that is shown on each side of a fault, in bytes.
const CONTEXT_BYTES: usize = 200;

/// A [`Fault`] with its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// The file's name, or `--set` for a fault in a setting.
    pub file: String,
    /// The line, counted from 1, unless the fault is in the file as a whole.
    pub line: Option<usize>,
    /// The character in that line, counted from 1.
    pub column: Option<usize>,
    /// The keys that lead to the value, with dots between.
    pub path: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// All of this for a terminal, with the line and a pointer.
    pub rendered: String,
    #[serde(skip)]
    is_unread: bool,
}

/// Everything found wrong with a world file, in the order of its lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rendered: Vec<_> = self.0.iter().map(|each| each.rendered.as_str()).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl Diagnostics {
    /// Whether the file's text could not be had at all.
    pub fn is_unread(&self) -> bool {
        self.0.iter().any(|each| each.is_unread)
    }

    /// For a file whose text could not be had.
    pub fn unread(file: &str, fault: &Fault) -> Diagnostics {
        Diagnostics(vec![Diagnostic { is_unread: true, ..Diagnostic::new(fault, file, "", None) }])
    }
}

impl Source {
    /// Finds where each fault stands in this text or its settings.
    pub fn diagnose(&self, faults: &Faults) -> Diagnostics {
        let outline = LazyCell::new(|| Outline::of(&self.text, self.format));
        let diagnose = |fault: &Fault| {
            if fault.span.is_some() || fault.path.is_empty() {
                return Diagnostic::new(fault, &self.name, &self.text, fault.span.clone());
            }
            let (found, depth) = outline.find(&fault.path);
            match self.setting_to_blame(fault, depth) {
                Some(setting) => Diagnostic::new(fault, "--set", setting, Some(0..setting.len())),
                None => {
                    let span = (depth > 0).then(|| self.span(fault, found, depth));
                    Diagnostic::new(fault, &self.name, &self.text, span)
                }
            }
        };
        let mut list: Vec<_> = faults.0.iter().map(diagnose).collect();
        list.sort_by_key(|each| (each.line, each.column));
        Diagnostics(list)
    }

    /// The last setting that gave the value at fault, or that made it where the text has none.
    fn setting_to_blame(&self, fault: &Fault, written_depth: usize) -> Option<&str> {
        self.settings.iter().rev().map(String::as_str).find(|text| {
            let keys = setting::path(text);
            let shared = keys.iter().zip(&fault.path).take_while(|(a, b)| a == b).count();
            shared == keys.len() || shared > written_depth
        })
    }

    /// The key if the fault quotes it or the value is long, and otherwise the value.
    fn span(&self, fault: &Fault, found: &Outline, depth: usize) -> Range<usize> {
        let is_about_key = fault.message.contains(&format!("named `{}`", fault.path[depth - 1]));
        let is_long = self.text[found.value.clone()].contains('\n');
        found.key.clone().filter(|_| is_about_key || is_long).unwrap_or(found.value.clone())
    }
}

impl Diagnostic {
    fn new(fault: &Fault, file: &str, text: &str, span: Option<Range<usize>>) -> Diagnostic {
        let before = span.as_ref().map(|span| &text[..span.start]);
        let line = before.map(|before| before.matches('\n').count() + 1);
        let column =
            before.map(|before| before.chars().rev().take_while(|&c| c != '\n').count() + 1);
        let path = fault.path.join(".");
        let place = match line.zip(column) {
            Some((line, column)) if file != "--set" => format!("{file}:{line}:{column}"),
            _ => file.to_owned(),
        };
        let level = if fault.is_warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(&fault.message))
            .element(annotate_snippets::Origin::path(place));
        if let Some((span, line)) = span.zip(line) {
            let (excerpt, span) = excerpt(text, span);
            let pointer =
                AnnotationKind::Primary.span(span).label((!path.is_empty()).then_some(&*path));
            group = group.element(Snippet::source(excerpt).line_start(line).annotation(pointer));
        } else if !path.is_empty() {
            group = group.element(Level::NOTE.message(format!("in `{}`", path.escape_debug())));
        }
        let group = group.elements(fault.help.iter().map(|help| Level::HELP.message(help)));
        // The excerpt has no path of its own, since its columns may not be the file's.
        let rendered = Renderer::plain().render(&[group]);
        let rendered =
            Vec::from_iter(rendered.lines().filter(|line| line.trim() != ":::")).join("\n");
        let (message, help) = (fault.message.clone(), fault.help.clone());
        Diagnostic {
            file: file.to_owned(),
            line,
            column,
            path,
            message,
            help,
            rendered,
            is_unread: false,
        }
    }
}

/// The line in which a span starts, cut short if the whole file is one line, and the span in it.
fn excerpt(text: &str, span: Range<usize>) -> (&str, Range<usize>) {
    let from = text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
    let from = text[from..span.start].rfind('\n').map_or(from, |newline| from + newline + 1);
    let to = text.ceil_char_boundary(span.start + CONTEXT_BYTES);
    let to = text[span.start..to].find('\n').map_or(to, |newline| span.start + newline);
    (&text[from..to], span.start - from..span.end.min(to) - from)
}
