//! The JavaScript API, which `./x package` makes into an npm package. `docs/embedding.md` shows its use.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::{Diagnostic, Link, Options};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("wasm.d.ts");

#[wasm_bindgen(typescript_custom_section)]
const PASS: &str = gisel_aarch64::pipeline::TYPESCRIPT;

#[wasm_bindgen]
extern "C" {
    type ReportObject;

    #[wasm_bindgen(method, setter)]
    fn set_functions(this: &ReportObject, functions: JsValue);

    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(json: &str) -> JsValue;
}

/// Runs the passes on each function. Bad input is reported in `diagnostics`, and does not throw.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
) -> Result<JsValue, JsError> {
    write(&crate::run(&read(request)?))
}

/// Like `run`, and also lists each function's steps.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn trace(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
) -> Result<JsValue, JsError> {
    let mut report = crate::trace(&read(request)?);
    // A program's steps are a great many short strings, which cross far faster as one.
    let functions = serde_json::to_string(&std::mem::take(&mut report.functions))?;
    let report: ReportObject = write(&report)?.unchecked_into();
    report.set_functions(parse(&functions));
    Ok(report.into())
}

/// Reads options as llc spells them. It throws on one that it does not know.
#[wasm_bindgen(js_name = optionsFromArgs, unchecked_return_type = "Options")]
pub fn options_from_args(args: Vec<String>) -> Result<JsValue, JsError> {
    let (options, others) = Options::from_args(&args).map_err(thrown)?;
    match others.first() {
        Some(other) => Err(JsError::new(&format!("{other} is not an option of a run"))),
        None => write(&options),
    }
}

/// The fragment, with its `#`, that opens this run in the playground.
#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(
    #[wasm_bindgen(unchecked_param_type = "Link")] link: JsValue,
) -> Result<String, JsError> {
    read::<Link>(link)?.encode().map_err(thrown)
}

/// Reads a fragment or a whole address. It throws on a damaged one.
#[wasm_bindgen(js_name = decodeLink, unchecked_return_type = "Link")]
pub fn decode_link(link: &str) -> Result<JsValue, JsError> {
    write(&Link::decode(link).map_err(thrown)?)
}

fn read<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

fn write(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

fn thrown(diagnostic: Diagnostic) -> JsError {
    JsError::new(&diagnostic.message)
}
