"""The frame, styles and scripts of every page. `parts.js` says how a part of the page plugs in."""
