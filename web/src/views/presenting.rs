//! The bar under the panes while the page is on a projector.

use leptos::prelude::*;

use super::parts::button;
use crate::browser;

pub fn controls(transport: AnyView, is_presenting: RwSignal<bool>) -> AnyView {
    // The button that had the focus is hidden, going in and coming out.
    request_animation_frame(|| browser::focus(".presenter"));
    on_cleanup(|| request_animation_frame(|| browser::focus(".masthead .present")));
    view! {
        <div class="presenter" role="group" aria-label="Presenting" tabindex="-1">
            {transport}
            <span class="quiet keys">"← → steps · ↑ ↓ pages · M, A match and apply"</span>
            {button("", "Leave (Esc)", move || is_presenting.set(false))}
        </div>
    }
    .into_any()
}
