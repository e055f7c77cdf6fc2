export { preloadScanner, scanForSecrets, type SecretHit } from "./scan.ts";
