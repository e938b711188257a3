// One script serves the page and its workers, so that a saved page needs no other file.

import { startPage } from "./page/start";
import { startWorker } from "./workers/start";

if (typeof document === "undefined") {
  startWorker();
} else {
  startPage();
}
