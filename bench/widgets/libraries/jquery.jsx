// Plugins look for jQuery on the window as they load.
import $ from "jquery";

Object.assign(window, { $, jQuery: $ });

export default $;
