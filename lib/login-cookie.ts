/** Holds next-auth's encrypted token, with the user's id as `sub` and their `loginVersion`. */
export const LOGIN_COOKIE = "regreen.login";
