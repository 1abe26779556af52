// Repeated here so that the navigation stays around it.
export { default } from "../not-found";
