// How the parts of the window tell each other what has happened. Lines count from 1.
//
// shown {file}          this text file is to be in the editor; null if none is
// edited {file}         its text was changed in this page
// replaced {file}       its text was changed, and not by typing: another program, another tab, the history
// saved {file}          the file has changed on the disk, or has come or gone, whoever did it; "." is the whole folder
// files {}              the list of files has changed
// renamed {from, to}    a file has another name
// saving {}             saving has been tried; documents.js knows how it went
// history {trouble}     a text is saved; why its earlier versions cannot be kept, if they cannot
// folder {error}        why the project's folder cannot be read, if it cannot
// removed {file, isKept}  another program has removed it; it is kept if it was being typed in
// overwritten {file, loss}  another program's save has taken away what was typed; losses.py has the rest
// server {isUp}         the server has gone, or is back: open sockets again then, and not before
// reveal {file, line}   go to this place
// cursor {file, line}   the cursor is here
// playing {}            the writer has asked for something in the game, so that is to be in sight
// editing {file}        the editor has this file now
// around {file, line, lines}  the statements that hold the cursor's line, outermost first: {word, name, title, line, last}
// unchecked {isAway, isOverdue}  what was said of the texts is out of date; perhaps the language server has gone, or is slow
// checked {hasErrors}   the texts have been checked as they are now
// mistakes {diagnostics}  the language server's, by file
// proof {state, text, details}  what the status line says; editor/standing.py has the states
// replay {test, title, fault, file, line}  play this test, which shows a fault
// task {name}           open the panel of this button at the top
// keep {test}           add this test to the project

const target = new EventTarget();
const latest = new Map();

export function on(name, listener) {
  target.addEventListener(name, (event) => listener(event.detail));
}

export function emit(name, detail = {}) {
  latest.set(name, detail);
  target.dispatchEvent(new CustomEvent(name, { detail }));
}

/** The detail of the latest event of this name, for a part that was not yet listening. */
export const last = (name) => latest.get(name);
