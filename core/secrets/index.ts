export { holdsSecret, preloadScanner, scanForSecrets, type SecretHit } from "./scan.ts";
