//! The page. Events become [`Action`]s, one reducer applies them to one [`State`], and the views
//! present it. This file connects the three to the browser.

mod bench;
mod browser;
mod examples;
mod light;
mod outcome;
mod session;
mod source;
mod state;
mod tag;
mod textarea;
mod view;

use std::cell::OnceCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::html::Scope;
use yew::{Component, Context, Html, Renderer};

use browser::{BOOT, Boot};
use session::Session;
use state::{Action, Progress, State};

/// How long a toast stays, in milliseconds.
const TOAST_TIME: u32 = 2_500;
/// The first slice scans all of a text, so a very large one waits this long for the next keystroke.
const TYPING_PAUSE: u32 = 250;

thread_local! {
    static APP: OnceCell<Scope<App>> = const { OnceCell::new() };
}

pub fn start() {
    Renderer::<App>::with_root(BOOT.with(Boot::root)).render();
}

fn dispatch(action: Action) {
    APP.with(|app| app.get().map(|app| app.send_message(action)));
}

struct App {
    state: Rc<State>,
    /// The state that the DOM last showed.
    shown: Option<Rc<State>>,
    session: Session,
    next_slice: Option<Timeout>,
    toast_end: Option<Timeout>,
}

impl Component for App {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        APP.with(|app| _ = app.set(context.link().clone()));
        browser::listen_to_page();
        let (session, state) = Session::start();
        Self { state: Rc::new(state), shown: None, session, next_slice: None, toast_end: None }
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        let before = self.state.clone();
        let state = Rc::make_mut(&mut self.state);
        self.next_slice.take_if(|_| matches!(action, Action::Continue));
        match action {
            Action::Navigate => self.session.navigate(state),
            Action::Leave => self.session.save(state),
            action => {
                state.reduce(action);
                self.session.follow(&before, state);
            }
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        view::page(&self.state).into()
    }

    fn rendered(&mut self, _: &Context<Self>, first: bool) {
        if first {
            BOOT.with(Boot::ready);
        }
        let state = self.state.clone();
        let before = self.shown.replace(state.clone());
        textarea::follow(before.as_deref(), &state);
        let later = |delay, action| Timeout::new(delay, move || dispatch(action));
        let typed = before.as_ref().is_some_and(|before| {
            !before.source.is_whole() && !Rc::ptr_eq(&before.source.text, &state.source.text)
        });
        if matches!(state.progress, Progress::Reading(_)) && (typed || self.next_slice.is_none()) {
            self.next_slice = Some(later(if typed { TYPING_PAUSE } else { 0 }, Action::Continue));
        }
        let Some(before) = before else { return };
        if state.toast.is_some() && state.toast != before.toast {
            self.toast_end = Some(later(TOAST_TIME, Action::Toast(None)));
        }
        if state.sharing.panel != before.sharing.panel {
            view::focus_panel(before.sharing.panel, state.sharing.panel);
        }
    }
}
