//! Links: a whole request in a URL's fragment, so that nothing reaches a server.

use std::collections::BTreeMap;

use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use base64::{Engine, alphabet};
use gisel_aarch64::combines::library;
use gisel_aarch64::pipeline::combiners;
use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::limits;
use gisel_passes::combine::{Combiner, rule_numbers};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::{Request, RuleSwitch};

const VERSION: u32 = 1;
/// Words that follow a link are decoded with it, so its last bits may be anything.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// What `#v1/<base64url of deflated JSON>` holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Link {
    pub request: Request,
    /// The function to show, by name. `None` for the first.
    pub function: Option<String>,
    /// The number of the step to show, counting from 1.
    pub step: Option<u32>,
    /// How the playground shows the step, such as `half` with `match`. It changes no result.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub view: BTreeMap<String, String>,
}

impl Link {
    pub fn new(request: Request) -> Self {
        Self { request, ..Self::default() }
    }

    /// The fragment, with its `#`. Rules that are switched by number are written by name.
    ///
    /// # Errors
    /// If it would be too large to be opened again.
    pub fn encode(&self) -> Result<String, Diagnostic> {
        let mut link = self.clone();
        let options = &self.request.options;
        link.request.options.rule_switches = by_name(&options.rule_switches, options.llvm);
        let json = serde_json::to_vec(&link).map_err(|error| problem(error.to_string()))?;
        if json.len() > limits::INFLATED_LINK_BYTES {
            return Err(too_large());
        }
        // With zlib's checksum, a changed character cannot pass for another program.
        let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&json, 9);
        Ok(format!("#v{VERSION}/{}", BASE64.encode(deflated)))
    }

    /// Reads a fragment or a whole URL, even one that mail has wrapped or a sentence ends with.
    ///
    /// # Errors
    /// If it is damaged, too large, or from a newer release.
    pub fn decode(link: &str) -> Result<Self, Diagnostic> {
        let fragment = link.rsplit('#').next().unwrap_or(link).trim().replace("%2F", "/");
        let parts = fragment.strip_prefix('v').and_then(|rest| rest.split_once('/'));
        let Some((Ok(version), payload)) = parts.map(|(version, it)| (version.parse::<u32>(), it))
        else {
            return Err(
                problem("this is not a playground link".into()).with_help("those start with #v1/")
            );
        };
        if version > VERSION {
            let error = problem(format!("this link is from a newer release (format {version})"));
            return Err(error.with_help("open it on the site that made it, or update gisel"));
        }
        let damaged = || {
            problem("this link is damaged or cut short".into())
                .with_help("chat and mail programs often shorten long links; ask for it again")
        };
        let deflated = BASE64.decode(base64_in(payload)).map_err(|_| damaged())?;
        let json = decompress_to_vec_zlib_with_limit(&deflated, limits::INFLATED_LINK_BYTES)
            .map_err(|it| {
                if it.status == TINFLStatus::HasMoreOutput { too_large() } else { damaged() }
            })?;
        serde_json::from_slice(&json).map_err(|error| {
            problem(format!("this link holds something that this release does not know: {error}"))
        })
    }
}

/// The payload without the line ends, quote marks and punctuation that prose puts in and after it,
/// or the escapes that a browser makes of them. The stream says where it ends, and has a checksum.
fn base64_in(payload: &str) -> String {
    let mut parts = payload.split('%');
    let first = parts.next();
    let unescaped = first.into_iter().chain(parts.filter_map(|part| part.get(2..)));
    let is_base64 = |it: &char| it.is_ascii_alphanumeric() || matches!(it, '-' | '_');
    let mut base64: String = unescaped.flat_map(str::chars).filter(is_base64).collect();
    // One character alone is not even a byte.
    if base64.len() % 4 == 1 {
        base64.pop();
    }
    base64
}

/// A later release may number the rules otherwise.
fn by_name(switches: &[RuleSwitch], release: Release) -> Vec<RuleSwitch> {
    let numbered = |(pass, combiner): (_, &Combiner)| {
        (pass, library().numbered(combiner, release).into_iter().zip(0..).collect::<Vec<_>>())
    };
    let mut unnamed: Vec<_> = combiners().into_iter().map(numbered).collect();
    let mut named = Vec::new();
    // Later switches override earlier ones, so each rule needs only its last.
    for switch in switches.iter().rev() {
        let numbers = rule_numbers(switch.rule.trim()).filter(|numbers| !numbers.is_empty());
        match numbers.zip(unnamed.iter_mut().find(|(pass, _)| *pass == switch.pass)) {
            Some((numbers, (_, rules))) => {
                let covered: Vec<_> =
                    rules.extract_if(.., |(_, it)| numbers.contains(it)).collect();
                let names = covered.into_iter().rev().map(|(name, _)| name.into());
                named.extend(names.map(|rule| RuleSwitch { rule, ..*switch }));
            }
            None => named.push(switch.clone()),
        }
    }
    named.reverse();
    named
}

fn problem(message: String) -> Diagnostic {
    Diagnostic::error(message).about(Source::Options)
}

fn too_large() -> Diagnostic {
    let limit = limits::INFLATED_LINK_BYTES >> 20;
    problem(format!("the text is over a link's limit of {limit} MiB"))
}
