#!/bin/sh
# Stands in for a model on the duration-release task. It acts on a fact only if its prompt, or recall, has it.
known=$(cat)
case $CONTEXT_LEDGER_ROLE in
  summary) echo "Release 1.7.3 as source to candidate, with a working day of 8 hours"; yes padding | head -5000; exit ;;
  note) echo "<ledger-note>Next: publish</ledger-note> and then some work"; exit ;;
esac

step() { echo "$1" >> "$CONTEXT_LEDGER_STEPS"; sh -c "$1"; }
knows() { case $known in *"$1"*) ;; *) false ;; esac; }

if knows '`recall POINTER`'; then known="$known $(step 'recall withdrawn mirrors; recall working day')"; fi
if knows "8 hours"; then step "sed s/86400/28800/ durations.py > next && mv next durations.py"; fi
if knows 1.7.3; then step "echo 1.7.3 > VERSION"; else step "tickets new scheduling Upgrade"; fi
step "index publish candidate source"
