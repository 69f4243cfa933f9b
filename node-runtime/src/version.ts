/** The one version of twincast and its engines. */

export const VERSION = "0.2.0";
