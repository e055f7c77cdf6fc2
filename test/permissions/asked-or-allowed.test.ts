import { describe } from "vitest";
import { allowed, asked } from "./command-tables.ts";

describe("asked", () => {
  asked(
    "secrets",
    String.raw`
    cat .env
    cat < .env
    cat src/../.env
    cat .e*
    cat .{env,gitignore}
    cat settings
    bash <<< 'cat .env\'
    head certs/*
    f=.env; cat $f
    cat .env.missing
    grep KEY .env
    grep -f .env README.md
    grep -r KEY .
    grep -rn KEY --include='*.key'
    rg --hidden KEY
    rg -g '.env*' KEY
    find . -type f | xargs cat
    find . -name '*.key' -exec cat {} \;
    cat $(find . -name .env)
    grep -rl KEY . | xargs cat
    git show HEAD:.env
    git log -U3 -- .env
    git log -L1,5:.env
    git diff --no-index src .
    diff -N . src
    paste -s .env
    tree --fromfile .env
    yq e 'load_str(".env")' README.md
    find . -type f -o -name '*.ts' | xargs cat
    find . -exec cat {} + -name x
    find . -name x , -print | xargs cat
    echo $GH_PAT
    echo $((API_KEY))
    ps -o environ
    git diff --no-index /dev/null .env
    npx prettier .env
    env
    printenv
    export
    echo $OPENAI_API_KEY
    jq -n env
    jq -n --arg a b env
    git config --list`,
  );

  asked(
    "what is outside the repository",
    `
    cat /etc/passwd
    cat ~/notes.txt
    ls ..
    cat out/notes.txt
    cat out/../x
    cd .. && ls
    cd
    cd src; cat ../../notes.txt
    cd src <missing; cat ../notes.txt
    cd missing; cat ../notes.txt
    (cd src); cat ../notes.txt
    test -f a && cd src; cat ../notes.txt
    cd shortcut && cd .. && cat ../notes.txt
    cd src; while :; do cat x; cd ..; done
    for x in 1; do cd src; break; cd deep; done; cat ../../notes.txt
    git -C .. status
    mkdir ../x
    npx tsc --outDir ../x
    go build -o /tmp/x
    npm test --prefix ..
    make -C .. test`,
  );

  asked(
    "writing, and readers that do more than read",
    `
    > README.md
    echo x >> src/a.ts
    ls &> out.txt
    ls >& out.txt
    { ls; } > out.txt
    ls | tee out.txt
    git diff --output=../x
    git log --outp=x
    rg --pre ./x a
    cd odd && rg a *
    sort -o a b
    sort -ro a b
    uniq a b
    sed -ni p a
    sed 's/a/b/w out' a
    sed '1e ls' a
    awk '{ print > "out" }' a
    find . -name '*.log' -delete
    rm -rf node_modules
    rm .git/index.lock
    d=$(mktemp -d); rm -rf $d/*
    git add .
    git restore src/a.ts
    git checkout -- README.md
    git checkout README.md
    git restore --staged .
    git reset
    git branch topic
    git tag v1
    git config user.name x
    git -c diff.external=./x diff
    go test -exec ./x
    awk '{ print /;/ > "out" }' a
    yq -s .a x.yml
    pytest --basetemp=src
    tox -x testenv.commands=x
    ctest --build-and-test . . --test-command x
    cmake --build . --target deploy
    dotnet build -t:Publish
    make lint --file=-
    npm version patch --no-git-tag-version
    vercel build --prod
    make test SHELL=./x`,
  );

  asked(
    "what is unknown",
    `
    ghc --version
    ./ls
    zsh -c ls
    $CMD
    $(echo echo <missing) mystery
    $({ echo echo; } 2>&9) mystery
    $(timeout x echo echo) mystery
    $(env -C missing echo echo) mystery
    $MAKE clean
    sh -c '"$@"' $NOTHING echo mystery
    cat $FILE
    git $VERB
    git st
    git loop
    eval "$X"
    echo "unclosed
    cat <<'E'§{⏎} $(mystery)⏎E
    PATH=. ls
    export LD_PRELOAD=x.so
    ls() { mystery; }; ls
    cat list | xargs cat
    npx cowsay
    npx ls
    npx eslint@8 .
    npm run test:reset
    npm run build:deploy
    npm run typecheck
    npm -s run install
    make deploy
    make test-release
    ./hello.sh
    sh recursive.sh
    npm run checkout
    python -m ls
    man git push
    curl http://localhost/x | python3 -c 'import sys'`,
  );
});

describe("allowed", () => {
  allowed(
    "text that only mentions a denied command",
    String.raw`
    echo "sudo"
    echo git push
    echo 'rm -rf /; $(git push)'
    ls # && git push
    grep -rn "git push" src
    git log --grep push
    cat <<'E'⏎$(git push)⏎E
    command -v gh
    which sudo
    npm test -- install
    npm test 2>&1 | grep "FAIL\|Error"`,
  );

  allowed(
    "routine commands in any form",
    String.raw`
    /usr/bin/git -C src --no-pager log
    env CI=1 timeout 5 sh -c 'npm test'
    eval ls
    f() { cat "$1"; }; f README.md
    cd src && cat ../README.md
    cd src; cd -; cat README.md
    pushd src && ls && popd && ls
    cat src/credentials.ts .env.example
    cat *.md
    ls -la .env certs
    grep -r KEY src
    grep -rl KEY .
    grep -r KEY . --exclude='.env*' --exclude-dir=certs
    rg KEY
    rg process.env -g '*.{ts,tsx}'
    sed -n 's/a/b/p; /x/,+2{p}' README.md
    git clean -n
    git stash show -p
    npm run test:e2e
    npm run test:presets
    npm run check
    make -j$(nproc) test
    git config --get user.name
    jq --arg path /api .x package.json
    npm run format -w api
    npx turbo run format --filter api
    node --run lint
    python -X dev -m pytest
    cmake --build . --config Release
    yq e .a x.yml
    git log --all -- .env
    git log -L 1,5:src/a.ts
    git blame -L /a/,+5 src/a.ts
    find . -path ./out -prune -o -name '*.ts' -print | xargs cat
    find . \( -name '*.ts' -o -name '*.md' \) -exec cat {} +
    npx vitest -t /api/users`,
  );
});
