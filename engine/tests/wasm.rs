//! The JavaScript API, called with JavaScript values inside a wasm runtime.

#![cfg(all(target_arch = "wasm32", feature = "wasm"))]

use gisel::wasm::{decode_link, encode_link, options_from_args, run, trace};
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::{JsError, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const TIMES_EIGHT: &str = "\
%x:_(s32) = COPY $w0
%k:_(s32) = G_CONSTANT i32 8
%r:_(s32) = G_MUL %x, %k
$w0 = COPY %r";

fn js(value: Value) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap()
}

fn data(answer: Result<JsValue, JsError>) -> Value {
    serde_wasm_bindgen::from_value(answer.unwrap()).unwrap()
}

#[wasm_bindgen_test]
fn traces_a_combine() {
    let report = data(trace(js(json!({ "input": TIMES_EIGHT }))));
    assert_eq!(report["functions"][0]["steps"][0]["name"], "mul_to_shl");
    assert!(report["output"].as_str().unwrap().contains("G_SHL"));
}

#[wasm_bindgen_test]
fn takes_options_from_flags() {
    let flag = "-aarch64prelegalizercombiner-disable-rule=mul_to_shl";
    let flags = [flag, "-stop-before=legalizer"].map(String::from);
    let options = data(options_from_args(flags.into()));
    let report = data(run(js(json!({ "input": TIMES_EIGHT, "options": options }))));
    assert!(report["output"].as_str().unwrap().contains("G_MUL"));
    assert!(options_from_args(vec!["-nonsense".into()]).is_err());
}

#[wasm_bindgen_test]
fn bad_input_is_a_diagnostic_and_a_bad_request_throws() {
    let report = data(run(js(json!({ "input": "%a:_(s8) = G_ADDD %a, %a" }))));
    assert_eq!(report["output"], Value::Null);
    assert_eq!(report["diagnostics"][0]["span"]["start"], 11);
    assert!(run(js(json!({ "input": 3 }))).is_err());
}

#[wasm_bindgen_test]
fn a_link_comes_back() {
    let fragment = encode_link(js(json!({ "request": { "input": "é" }, "step": 4 }))).unwrap();
    let link = data(decode_link(&fragment));
    assert_eq!((&link["request"]["input"], &link["step"]), (&json!("é"), &json!(4)));
    assert!(decode_link(&fragment[..20]).is_err());
}

/// Wasm's stack is far smaller than a native one.
#[wasm_bindgen_test]
fn deep_and_long_input_fits_the_stack() {
    let nested =
        |depth| format!("def a {{ dag d = {}x{}; }}", "(a ".repeat(depth), ")".repeat(depth));
    for depth in [190, 100_000] {
        let report = data(run(js(json!({ "input": TIMES_EIGHT, "rules": nested(depth) }))));
        let said = report["diagnostics"].to_string();
        assert_eq!(said.contains("limit"), depth > 200, "{said}");
    }
    let copies = (0..20_000).map(|n| format!("%{}:_(s32) = G_FREEZE %{n}\n", n + 1));
    let input = format!("%0:_(s32) = COPY $w0\n{}$w0 = COPY %20000", copies.collect::<String>());
    assert!(data(run(js(json!({ "input": input }))))["output"].is_string());
}
