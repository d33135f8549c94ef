// A wide formula, table or output scrolls in its own box. Let the keyboard reach those that do.
function markScrollingBoxes() {
  for (const box of document.querySelectorAll(".bd-article :is(.math, .output, pre)")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

// The page changes size when MathJax has typeset it, a fold opens or the window turns.
new ResizeObserver(markScrollingBoxes).observe(document.body);
