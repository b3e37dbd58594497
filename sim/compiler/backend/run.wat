;; The loop that runs a design. `module.py` fills in what is in braces.
(module
  (memory (export "memory") {pages} {pages})
  {data}
  (func (export "run") (param $cycles i32)
    (local $cycle i32)
    (local $count i32)                       ;; The cycles that this step stands for.
    (local $event i32) (local $due i32)      ;; The next change of an input, and its cycle.
    (local $log i32)
    (local $deferred i32)                    ;; The length of the list of stores that wait.
    (local $deltas i32)                      ;; Rounds of unclocked changes in this cycle.
    (local $stepped i32) (local $falling i32)
    (local $running i32)                     ;; A bit for each counter.
    (local $pause i32) (local $wait i32)     ;; After a skip that did not pay, some steps go by before the next try.
    (local $address i32) (local $i32 i32) (local $i64 i64)
    {locals}
    (local.set $event (i32.const {STIMULUS}))
    (local.set $due (i32.load (local.get $event)))
    (local.set $log (i32.const {LOG}))
    (local.set $stepped (i32.eqz (local.get $cycles)))
    (i32.store offset=4 (i32.const {RESULTS}) (i32.const 0))
    {wake_all}
    (block $end (loop $step
      ;; Each store that had to wait is an address, and the bits to flip there.
      (if (local.get $deferred) (then (loop $commit
        (local.set $deferred (i32.sub (local.get $deferred) (i32.const 16)))
        (local.set $address (i32.load offset={DEFERRED} (local.get $deferred)))
        (i64.store (local.get $address)
          (i64.xor (i64.load (local.get $address)) (i64.load offset={FLIPS} (local.get $deferred))))
        (br_if $commit (local.get $deferred)))))
      {shared}

      ;; Latches, asynchronous resets and derived clocks, until they have settled. Then the falling edge.
      (if {unclocked_awake} (then
        (local.set $deltas (i32.add (local.get $deltas) (i32.const 1)))
        (br_if $end (i32.gt_u (local.get $deltas) (i32.const {MOST_DELTAS})))
        {unclocked}
        (br $step)))
      (if (i32.and (local.get $falling) {has_falling}) (then
        (local.set $falling (i32.const 0))
        {falling}
        (br $step)))

      ;; Between two cycles.
      (if (local.get $stepped) (then {outputs}))
      (if (i32.eq (local.get $cycle) (local.get $due)) (then
        (br_if $end (i32.eq (local.get $cycle) (local.get $cycles)))
        (loop $inputs
          (i64.store (i32.load offset=4 (local.get $event)) (i64.load offset=8 (local.get $event)))
          (local.set $event (i32.add (local.get $event) (i32.const {EVENT_SIZE})))
          (local.set $due (i32.load (local.get $event)))
          (br_if $inputs (i32.eq (local.get $cycle) (local.get $due))))
        {wake_by_inputs}
        (local.set $stepped (i32.const 0))
        (br $step)))

      ;; The rising edge. If it changes nothing, the next cycle is this one again but for the counters.
      {rising}
      (local.set $count (i32.const 1))
      (if (i32.eqz {awake}) (then
        (if (local.get $wait) (then (local.set $wait (i32.sub (local.get $wait) (i32.const 1)))) (else
          (local.set $count (i32.sub (local.get $due) (local.get $cycle)))
          {slack}
          (i32.store offset=4 (i32.const {RESULTS})
            (i32.add (i32.load offset=4 (i32.const {RESULTS})) (i32.sub (local.get $count) (i32.const 1))))
          (if (i32.lt_u (local.get $count) (i32.const {SHORTEST_SKIP}))
            (then
              (local.set $wait (local.get $pause))
              (local.set $pause (i32.and (i32.add (i32.shl (local.get $pause) (i32.const 1)) (i32.const 1))
                                         (i32.const {LONGEST_PAUSE}))))
            (else (local.set $pause (i32.const 0))))))))
      {counting}
      (local.set $cycle (i32.add (local.get $cycle) (local.get $count)))
      (local.set $stepped (i32.const 1))
      (local.set $falling (i32.const 1))
      (local.set $deltas (i32.const 0))
      (br $step)))

    (i32.store offset=0 (i32.const {RESULTS}) (local.get $cycle))
    (i32.store offset=8 (i32.const {RESULTS})
      (i32.div_u (i32.sub (local.get $log) (i32.const {LOG})) (i32.const {EVENT_SIZE})))
    (i32.store offset=12 (i32.const {RESULTS}) (i32.gt_u (local.get $deltas) (i32.const {MOST_DELTAS})))))
