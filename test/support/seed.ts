import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.ARCHER_TEST_SEED ?? 1) });
