// Threads that share many short jobs. An OpenMP loop for each job would wait, spinning, for every
// thread, and so crawl on a busy machine. Here the leader works too, waits only for items that
// another thread has begun, and an idle thread soon sleeps.
#ifndef SOLVERS_CONTACT_CREW_H
#define SOLVERS_CONTACT_CREW_H

typedef struct crew crew;

// Calls `lead` on this thread, with threads - 1 others standing by until it returns.
void crew_gather(int threads, void (*lead)(void *context, crew *crew), void *context);

// For the leader: does job(context, item) for every item below `count`.
void crew_share(crew *crew, int count, void (*job)(void *context, int item), void *context);

#endif
