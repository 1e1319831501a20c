//! The page's end of a worker. It sends one call at a time, and replaces a worker that dies or hangs.

use std::collections::VecDeque;
use std::time::Duration;

use futures_channel::oneshot;
use gisel_messages::*;
use js_sys::{Array, Date, Uint8Array, WebAssembly};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker};

use crate::browser;
use crate::module::Module;

const PATIENCE: Duration = Duration::from_secs(30);
/// Starting includes the download.
const PATIENCE_AT_START: Duration = Duration::from_secs(180);
const NOT_LOADED: &str =
    "it could not be downloaded (if the site has been updated, reload the page)";

#[derive(Clone, Copy)]
pub struct Client {
    module: Module,
    state: StoredValue<State, LocalStorage>,
    /// Why the last worker was ended, unless that was asked for.
    pub fault: RwSignal<Option<String>>,
    /// What its job has found so far.
    pub progress: RwSignal<Progress>,
}

#[derive(Default)]
struct State {
    worker: Option<Worker>,
    is_ready: bool,
    /// When the first call of the queue was sent, if it has been.
    busy_since: Option<f64>,
    queue: VecDeque<(Vec<u8>, oneshot::Sender<Vec<u8>>)>,
    watchdog: Option<TimeoutHandle>,
}

macro_rules! define_methods {
    ($($variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        /// Each gives `None` if the worker ended first.
        impl Client {
            $(pub async fn $method(self, $($argument: $ty),*) -> Option<$answer> {
                postcard::from_bytes(&self.send(Call::$variant { $($argument),* }).await.ok()?).ok()
            })*
        }
    };
}
with_calls!(define_methods);

impl Client {
    /// The worker starts with the first call.
    pub fn new(module: Module) -> Self {
        let state = StoredValue::new_local(State::default());
        let client =
            Self { module, state, fault: RwSignal::new(None), progress: RwSignal::default() };
        Effect::new(move || client.send_rest(module.rest.get()));
        client
    }

    /// A worker that is not ready gets it once it is.
    fn send_rest(self, rest: Option<JsValue>) {
        let state = self.state.read_value();
        if let (Some(worker), Some(rest), true) = (&state.worker, rest, state.is_ready) {
            _ = worker.post_message(&rest);
        }
    }

    /// Why a call gave `None`.
    pub fn last_fault(self) -> String {
        self.fault.get_untracked().unwrap_or_else(|| "it was told to".into())
    }

    /// Ends the worker if it has been at one call for this long.
    pub fn abandon_after(self, time: Duration) {
        let since = self.state.read_value().busy_since;
        if since.is_some_and(|since| Date::now() - since >= time.as_millis() as f64) {
            self.stop();
        }
    }

    fn send(self, call: Call) -> oneshot::Receiver<Vec<u8>> {
        let (sender, receiver) = oneshot::channel();
        if let Ok(bytes) = postcard::to_allocvec(&call) {
            self.state.write_value().queue.push_back((bytes, sender));
            self.advance();
        }
        receiver
    }

    fn advance(self) {
        if self.state.read_value().worker.is_none() {
            return self.start();
        }
        let state = &mut *self.state.write_value();
        if let (Some(worker), true, None) = (&state.worker, state.is_ready, state.busy_since)
            && let Some((bytes, _)) = state.queue.front_mut()
        {
            let message = Uint8Array::from(std::mem::take(bytes).as_slice());
            _ = worker.post_message_with_transfer(&message, &Array::of1(&message.buffer()));
            state.busy_since = Some(Date::now());
            state.watchdog = self.watch(PATIENCE);
        }
    }

    fn start(self) {
        let Ok(worker) = Worker::new(&browser::site_file("worker_loader.js")) else {
            return self.fail("the browser would not start it".into());
        };
        let on_message = move |message: MessageEvent| self.receive(message.data());
        let on_error = move |error: Event| {
            error.prevent_default();
            let is_ready = self.state.read_value().is_ready;
            self.fail(if is_ready { "it crashed" } else { NOT_LOADED }.into());
        };
        worker.set_onmessage(Some(
            Closure::<dyn Fn(_)>::new(on_message).into_js_value().unchecked_ref(),
        ));
        worker
            .set_onerror(Some(Closure::<dyn Fn(_)>::new(on_error).into_js_value().unchecked_ref()));
        spawn_local(self.send_module(worker.clone()));
        let state = &mut *self.state.write_value();
        state.worker = Some(worker);
        state.watchdog = self.watch(PATIENCE_AT_START);
    }

    async fn send_module(self, worker: Worker) {
        let is_sent =
            self.module.first_part().await.is_some_and(|it| worker.post_message(&it).is_ok());
        let is_still_wanted = self.state.read_value().worker.as_ref() == Some(&worker);
        if !is_sent && is_still_wanted {
            self.fail(NOT_LOADED.into());
        }
    }

    fn receive(self, message: JsValue) {
        if let Some(panic) = message.as_string() {
            let is_ready = self.state.read_value().is_ready;
            return self.fail(if is_ready { panic } else { NOT_LOADED.into() });
        }
        if let Some(wrapped) = message.dyn_ref::<Array>() {
            return self.receive_progress(&Uint8Array::new(&wrapped.get(0)).to_vec());
        }
        if message.is_instance_of::<WebAssembly::Module>() {
            return self.module.keep_rest(message);
        }
        self.state.update_value(|state| {
            state.watchdog.take().inspect(|watchdog| watchdog.clear());
            state.is_ready = true;
            if state.busy_since.take().is_some()
                && let Some((_, sender)) = state.queue.pop_front()
            {
                _ = sender.send(Uint8Array::new(&message).to_vec());
            }
        });
        if message.is_null() {
            self.send_rest(self.module.rest.get_untracked());
        }
        self.advance();
    }

    /// A worker that reports progress has not hung.
    fn receive_progress(self, bytes: &[u8]) {
        let old = std::mem::replace(&mut self.state.write_value().watchdog, self.watch(PATIENCE));
        old.inspect(|watchdog| watchdog.clear());
        if let Ok(progress) = postcard::from_bytes(bytes) {
            self.progress.set(progress);
        }
    }

    fn watch(self, patience: Duration) -> Option<TimeoutHandle> {
        let reason = format!("it ran past the limit of {} seconds", patience.as_secs());
        set_timeout_with_handle(move || self.fail(reason), patience).ok()
    }

    fn fail(self, reason: String) {
        self.stop();
        self.fault.set(Some(reason));
    }

    /// Ends the worker, and with it every call that waits.
    pub fn stop(self) {
        let State { worker, watchdog, .. } = std::mem::take(&mut *self.state.write_value());
        watchdog.inspect(|watchdog| watchdog.clear());
        if let Some(worker) = worker {
            worker.set_onmessage(None);
            worker.set_onerror(None);
            worker.terminate();
        }
    }
}
