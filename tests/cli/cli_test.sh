#!/bin/bash
# The command from end to end: its exit statuses, its two streams and its files.
# usage: cli_test.sh FOLDWISE STUB_DIRECTORY TABLE, all absolute paths
set -u
export LC_ALL=C
foldwise=$1 stubs=$2 table=$3
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED $test: $*"
  tail -n 12 out err
  exit 1
}

# run STATUS ARGUMENT...: leaves the command's streams in the files out and err.
run() {
  "$foldwise" "${@:2}" >out 2>err
  local status=$?
  ((status == $1)) || fail "foldwise ${*:2} gave status $status, not $1"
}

holds() { grep -qE -- "$2" "$1" || fail "$1 lacks $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "$1 has $2"; }
same() { cmp -s "$1" "$2" || fail "$1 differs from $2"; }

# refuses STATUS PATTERN ARGUMENT...: the reason goes to standard error, and nothing to the output.
refuses() {
  run "$1" "${@:3}"
  holds err "$2"
  lacks out .
}

set_up() {
  cp "$table" data.csv
  echo '{"target": "target", "id": "weight", "pipeline": ["StandardScaler", "LogisticRegression"],
         "space": {"C": [0.0001, 0.001, 0.1]}, "holdout": 0.25}' >spec.json
}

test_a_search_leads_with_the_estimate_and_writes_no_file_unasked() {
  run 0 search data.csv --spec spec.json
  head -n 1 out >first
  holds first '^Expected accuracy +0\.[0-9]+ +on new rows \(95% interval'
  holds out '^Held out'
  holds err '^warning: The best C, 0.1, lies at the high end'
  lacks out warning
  [[ $(echo *) == 'data.csv err first out spec.json' ]] || fail "it left $(echo *)"
}

test_json_is_the_document_in_the_run_folder() {
  run 0 search data.csv --spec spec.json --json --out run --out-of-fold
  same out run/result.json
  for file in model.fw best_spec.json journal.sqlite; do [[ -s run/$file ]] || fail "no $file"; done
  holds run/cv_results.csv '^mean_fit_time,param_C,params,split0_test_score,.*,rank_test_score'
  (($(wc -l <run/cv_results.csv) == 4 && $(wc -l <run/out_of_fold.csv) == 145)) || fail "row counts"
}

test_flags_override_the_spec() {
  run 0 search data.csv --spec spec.json --json --scoring f1,roc_auc --strategy random --trials 2
  holds out '"scoring":\["f1","roc_auc"\],"strategy":"random"'
  (($(grep -o '"state"' out | wc -l) == 2)) || fail "there are not two trials"
}

test_another_runs_folder_is_replaced_only_on_request() {
  run 0 search data.csv --spec spec.json --out run
  cp run/result.json before
  refuses 2 'another spec.*--overwrite' search data.csv --spec spec.json --out run --seed 1
  same before run/result.json
  run 0 search data.csv --spec spec.json --out run --seed 1 --overwrite
}

test_a_saved_model_predicts_scores_and_describes_itself() {
  run 0 search data.csv --spec spec.json --out run
  run 0 fit data.csv --spec run/best_spec.json --out model.fw
  run 0 predict model.fw data.csv --keep x0
  holds out '^weight,x0,prediction$'
  (($(wc -l <out) == $(wc -l <data.csv))) || fail "there is not a line for each row"
  lacks err .
  run 0 predict run - --proba <data.csv
  holds out '^weight,0,1$'
  run 0 score run data.csv --scoring roc_auc --json
  holds out '^\{"roc_auc":0\.[89]'
  run 0 show run
  holds out 'LogisticRegression\(C=0.1\)'
  holds out '^coef:'
  run 0 explain run data.csv --json
  holds out '"importances":\[\{"column":"x[01]"'
}

test_predict_and_score_lose_no_row_in_silence() {
  echo '{"target": "y", "pipeline": ["SimpleImputer", "LinearRegression"]}' >line.json
  printf 'a,b,y\n0,0,0\n2,0,2\n0,2,2\n2,2,4\n' >line.csv
  run 0 fit line.csv --spec line.json --out line.fw
  printf 'a,b\n0,0\n,\n2,2\n' >gap.csv
  refuses 2 'line 3 has no values.*--empty-rows' predict line.fw gap.csv
  run 0 predict line.fw gap.csv --empty-rows keep
  (($(wc -l <out) == 4)) || fail "there is not a line for each record"
  printf 'a,b,y\n0,0,0\na,b,y\n2,2,\n2,0,2\n' >part.csv
  run 0 score line.fw part.csv
  holds err 'repeats the header'
  holds err '1 of 3 rows have no "y"'
}

fit_line_model() {
  echo '{"target": "y", "task": "regression", "pipeline": ["LinearRegression"]}' >line.json
  printf 'a,b,y\n0,0,0\n2,0,2\n0,2,2\n2,2,4\n' >line.csv
  run 0 fit line.csv --spec line.json --out line.fw
}

test_predict_streams_a_pipe_that_exceeds_the_memory_limit() {
  fit_line_model
  { echo a,b; yes 1.25,2.5 | head -n 1500000; } >large.csv
  refuses 1 'needs about [0-9]+ MB.*allows 48' inspect large.csv --memory-mb 48
  run 0 predict line.fw - --memory-mb 48 < <(gzip -1 <large.csv)
  (($(wc -l <out) == 1500001)) || fail "there is not a line for each row"
  mv out piped
  run 0 predict line.fw large.csv --out written.csv
  same piped written.csv
  echo '{"target": "b", "budget": {"memory_mb": 48}}' >limited.json
  refuses 1 '^error: large.csv: reading the table needs' search large.csv --spec limited.json
}

test_a_late_error_fails_and_keeps_the_previous_output() {
  fit_line_model
  mkdir results
  run 0 predict line.fw line.csv --out results/predictions.csv
  cp results/predictions.csv before
  { echo a,b; yes 1.25,2.5 | head -n 300000; echo 1,many; } >late.csv
  refuses 2 'line 300002' predict line.fw late.csv --memory-mb 48 --out results/predictions.csv
  same before results/predictions.csv
  [[ $(ls -A results) == predictions.csv ]] || fail "it left $(ls -A results)"
  run 2 predict line.fw late.csv --memory-mb 48
  holds out '^prediction$'
  refuses 2 'is the input' predict line.fw line.csv --out line.csv
  refuses 2 'is a model' predict line.fw line.csv --out line.fw
  printf 'SQLite format 3\0' >journal.sqlite
  refuses 2 'is a model or a journal' predict line.fw line.csv --out journal.sqlite
  "$foldwise" predict line.fw line.csv >/dev/full 2>err && fail "a full disk gave status 0"
  holds err 'cannot write the output'
}

test_control_characters_are_escaped_for_people_but_not_in_data() {
  local override=$'\xe2\x80\xae' isolate=$'\xe2\x81\xa6'
  printf 'a%s,y\n0,no\n1,no\n4,y%ses\n5,y%ses\n' "$isolate" "$override" "$override" >bidi.csv
  echo '{"target": "y", "pipeline": ["GaussianNB"]}' >bayes.json
  run 0 fit bidi.csv --spec bayes.json --out bidi.fw
  run 0 show bidi.fw
  holds out 'y\\u202ees'
  holds out 'a\\u2066'
  lacks out "$override|$isolate"
  refuses 2 'x\\u202e\\x9b' inspect "x$override"$'\x9b'
  refuses 2 'x\\u202e' inspect bidi.csv "x$override"
  run 0 predict bidi.fw bidi.csv
  holds out "y${override}es"
  run 0 show bidi.fw --json
  holds out "y${override}es"
}

test_saving_follows_a_link_keeps_the_mode_and_spares_a_pipe() {
  echo '{"target": "target", "pipeline": ["GaussianNB"]}' >bayes.json
  install -m 600 /dev/null real.fw
  ln -s real.fw link.fw
  run 0 fit data.csv --spec bayes.json --out link.fw
  [[ -L link.fw && -s real.fw && $(stat -c %a real.fw) == 600 ]] || fail "the link or the mode is lost"
  mkfifo pipe.fw
  refuses 1 'not a regular file' fit data.csv --spec bayes.json --out pipe.fw
  [[ -p pipe.fw ]] || fail "the pipe was replaced"
}

test_show_names_features_and_classes_only_where_they_belong() {
  printf 'a,b,y\n0,1,no\n1,0,no\n2,2,no\n3,5,yes\n' >two.csv
  echo '{"target": "y", "pipeline": ["GaussianNB"]}' >bayes.json
  run 0 fit two.csv --spec bayes.json --out two.fw
  run 0 show two.fw
  holds out '^class_prior: 0.75, 0.25$'
  holds out '^ +no +yes$'
}

test_no_flag_of_a_search_is_ignored() {
  run 0 search data.csv --spec spec.json --importance
  holds out 'Shuffling a column'
  refuses 2 'give a folder' search data.csv --spec spec.json --out-of-fold
  refuses 2 'not UTF-8' search data.csv --spec spec.json --out $'caf\xe9'
}

test_inspect_and_plugins_describe_what_is_there() {
  run 0 inspect data.csv --json
  holds out '^\{"rows":192,"columns":\[\{"name":"x0","type":"number","missing":0\}'
  run 0 plugins Faulty --plugin "$stubs/stubs.so"
  holds out 'regressor, from the plugin stubs'
}

test_bad_usage_spec_data_or_model_gives_status_2() {
  refuses 2 Usage
  refuses 2 serch serch data.csv
  refuses 2 'not a number' search data.csv --spec spec.json --trials many
  refuses 2 'absent.json' search data.csv --spec absent.json
  refuses 2 'absent.csv' search absent.csv --spec spec.json
  refuses 2 'did you mean "target"' search data.csv --spec spec.json --target traget
  refuses 2 'not a Foldwise model' predict spec.json data.csv
  refuses 2 'is not a model' fit data.csv --spec spec.json --out data.csv
  same data.csv "$table"
}

test_other_failures_give_status_1() {
  echo '{"target": "x0", "pipeline": [{"type": "Faulty", "fault": "exception"}]}' >faulty.json
  refuses 1 'the stub broke' search data.csv --spec faulty.json --plugin "$stubs/stubs.so"
  refuses 1 'undefined symbol' plugins --plugin "$stubs/unresolved.so"
  refuses 1 'cannot use the directory' search data.csv --spec spec.json --out data.csv/run
}

test_plugins_never_load_from_the_current_folder() {
  mkdir -p foldwise/plugins
  cp "$stubs/stubs.so" .
  cp "$stubs/stubs.so" foldwise/plugins
  for path in '' . : foldwise/plugins; do
    FOLDWISE_PLUGIN_PATH=$path run 0 plugins
    lacks out '^stubs '
  done
  FOLDWISE_PLUGIN_PATH=$PWD run 0 plugins
  holds out '^stubs 1'
}

status=0
for test in $(compgen -A function test_); do
  (mkdir "$scratch/$test" && cd "$scratch/$test" && set_up && "$test") || status=1
done
exit $status
