/* Edge tables as people and programs save them. */
#include "formats/helpers.h"

#include <string.h>

#define PATH "a b c | a-b b-c"
#define WEIGHTED_PATH "a b c | a-b:1.5 b-c:2"
#define NUMBERED_PATH "1 2 3 | 1-2 2-3"
#define NAMED_PATH "ann bob cy | ann-bob bob-cy"

static void separators_and_line_ends(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"a b\nb c\n", PATH, {0}},
        {"a\tb\r\nb\tc\r\n", PATH, {0}},
        {"a,b\rb,c\r", PATH, {0}},
        {"a;b\nb;c", PATH, {0}},
        {"a|b\r\nb|c\r", PATH, {0}},
        {"  a \t b  \nb   c\n", PATH, {0}},
        {"a , b\nb, c\n", PATH, {0}},
        {"a:b\nb:c\n", PATH, {.separator = ':'}},
        {"1::2::5::978300760\n2::3::3::978302109\n", NUMBERED_PATH, {0}},
        {"1::2::1.5\n2::3::2\n", "1 2 3 | 1-2:1.5 2-3:2", {.weight = "3"}},
        {"1::Up: Again (2031)::x|y\n",
         "1=Up: Again (2031) x y | 1-x 1-y",
         {.source_column = "1", .target_column = "3", .names = "2", .split = "|"}},
        {"a:1<>b\nb<>c<\n", "a:1 b c< | a:1-b b-c<", {.separator_text = "<>"}},
        {"a::b::1 \nb::c::2 \n", PATH, {0}},
        {"2001::1 2001::2\n", "2001::1 2001::2 | 2001::1-2001::2", {0}},
        {"std::a std::b\n", "std::a std::b | std::a-std::b", {.header = SIMGRAPH_HEADER_ABSENT}},
        {"sep=;\na;b\nb;c\n", PATH, {0}},
        {"\n\na,b\n\n  \n,\nb,c\n,,\n", PATH, {0}},
        {"a,b,\nb,c,\n", PATH, {0}},
        {"from,to\na,b,\nb,c,,\n", PATH, {0}},
        {",a,b\n,b,c\n", PATH, {.header = SIMGRAPH_HEADER_ABSENT}},
        {"\ufeffa,b\nb,c\n", PATH, {0}},
        {"1 2\t0.5\n2 3\t1\n", NUMBERED_PATH, {0}},
        {"New York\tRome\nRome\tLa Paz\n", "New York Rome La Paz | New York-Rome Rome-La Paz", {0}},
        {"a,1\tb\nb\tc,2\n", "a,1 b c,2 | a,1-b b-c,2", {0}},
        {"", "|", {0}},
        {"# nothing\n\n", "|", {0}},
        {"source,target\n", "|", {0}},
        {"user,item,rating\n", "|", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void labels_stay_text(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"7 007\n7 7.0\n7 +7\n", "7 007 7.0 +7 | 7-007 7-7.0 7-+7", {0}},
        {"0 99999999\n0 123456789012\n",
         "0 99999999 123456789012 | 0-99999999 0-123456789012",
         {0}},
        {"a A\na NA\n", "a A NA | a-A a-NA", {0}},
        {"\"a, x\",b\nb,\"c \"\"q\"\"\"\n", "a, x b c \"q\" | a, x-b b-c \"q\"", {0}},
        {"b,\"two\nlines\"\nb,\" c \"\n", "b two\nlines  c  | b-two\nlines b- c ", {0}},
        {"from,to\na,\"b;c\nd;e\nf;g\"\n", "a b;c\nd;e\nf;g | a-b;c\nd;e\nf;g", {0}},
        {"from;to\na;\"b\tc\nd\te\nf\tg\"\n", "a b\tc\nd\te\nf\tg | a-b\tc\nd\te\nf\tg", {0}},
        {"from,to\na,\"b\n1 2 3\n4 5 6\n\"\n", "a b\n1 2 3\n4 5 6\n | a-b\n1 2 3\n4 5 6\n", {0}},
        {"\"a x\" b\nb c\n", "a x b c | a x-b b-c", {0}},
        {"b,\"Al\" Y\nb,5\" disk\n", "b \"Al\" Y 5\" disk | b-\"Al\" Y b-5\" disk", {0}},
        {"é,名\n名,🙂\n", "é 名 🙂 | é-名 名-🙂", {0}},
        {"\xe9,b\nb,\x80\n", "é b € | é-b b-€", {.encoding = "windows-1252"}},
        {"source\ttarget\ngraph [1]\tb\n", "graph [1] b | graph [1]-b", {0}},
        {"source,target\n1,b\ngraph [1],b\n", "1 b graph [1] | 1-b b-graph [1]", {0}},
        {"from,to\n\"'@a\",\"''=b\"\n'@a,\"'s\"\n", "@a '=b '@a 's | @a-'=b '@a-'s", {0}},
        {"(a),b\nb,c\n", "(a) b c | (a)-b b-c", {0}},
        {"(a,b\nb,c\n", "(a b c | (a-b b-c", {.separator = ','}},
        {"from,to\n1,\"2.0\"\n", "1 2.0 | 1-2.0", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void comments(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"# Undirected graph\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", NUMBERED_PATH, {0}},
        {"#a #b\n#a #b\n#a #b\n#a #b\n#a #b\n#a #b\n#a #b\n#a #b\n#a #b\n#a #b\n#b #c\n",
         "#a #b #c | #a-#b #b-#c",
         {0}},
        {"% note\n1 2\n#4 5\n2 3 # remark\n", NUMBERED_PATH, {0}},
        {"source,target\n#x,#y\n", "#x #y | #x-#y", {0}},
        {"a #x\n#x #y\n", "a #x #y | a-#x #x-#y", {0}},
        {"a b\n#x y\nb c\n", PATH, {.comments = "#"}},
        {"a b\n#x b\n", "a b #x | a-b b-#x", {.comments = "none"}},
        {"// note\na b\nb c\n", PATH, {.comments = "/"}},
        {"source,target\n1,2\n#N/A,2\n", "1 2 #N/A | 1-2 2-#N/A", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void headers_and_titles(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"source,target\na,b\nb,c\n", PATH, {0}},
        {" SOURCE ; Target \na;b\nb;c\n", PATH, {0}},
        {"to,from\nb,a\nc,b\n", PATH, {0}},
        {"id,target,note,source\n1,b,x,a\n2,c,y,b\n", PATH, {0}},
        {":START_ID,:END_ID,:TYPE\na,b,KNOWS\nb,c,KNOWS\n", PATH, {0}},
        {"node_1,node_2\n1,2\n2,3\n", NUMBERED_PATH, {0}},
        {"u v\n1 2\n2 3\n", NUMBERED_PATH, {0}},
        {"Person,Colleague\nann,bob\nbob,cy\n", NAMED_PATH, {0}},
        {"doc,token\nd1,x\nd2,x\nd2,y\n", "d1 x d2 y | d1-x x-d2 d2-y", {0}},
        {"actor,film\nAl,Up\nBo,Up\nBo,It\n", "Al Up Bo It | Al-Up Up-Bo Bo-It", {0}},
        {"doc,token\na,x\n", "doc:a token:x | a-x", {.source_type = "doc", .target_type = "token"}},
        {"n1 n2\nn3 n4\n", "n1 n2 n3 n4 | n1-n2 n3-n4", {0}},
        {"user_id,item_id,time,features\n1,7,0,0.1,-2,3\n2,7,1,0.1,-2,3\n",
         "1 7 2 | 1-7 7-2",
         {.no_time = true}},
        {"Von,Nach\nann,bob\nbob,cy\n", NAMED_PATH, {.header = SIMGRAPH_HEADER_PRESENT}},
        {"Von,Nach\nann,bob\nbob,cy\n",
         NAMED_PATH,
         {.source_column = "von", .target_column = "NACH"}},
        {"ann,bob\nbob,cy\n", NAMED_PATH, {0}},
        {"user,bob\nbob,user\n", "user bob | user-bob", {0}},
        {"source,target\n", "source target | source-target", {.header = SIMGRAPH_HEADER_ABSENT}},
        {"Friends, 2024\nby region\n\nsource,target\na,b\nb,c\n", PATH, {0}},
        {"Friends;;\n;;\nSource;Target;Weight\na;b;1,5\nb;c;2\n", WEIGHTED_PATH, {0}},
        {"Who,,How much\nsource,target,weight\na,b,1.5\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"Who,,How much\nuser,item,weight\n,,-\na,b,1.5\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"The edges of a path\n1 2\n2 3\n", NUMBERED_PATH, {0}},
        {"3\n1 2\n2 3\n", NUMBERED_PATH, {.skip_lines = 1}},
        {"source,target\na,b\nsource,target\nb,c\n", PATH, {0}},
        {"\ufeffsource,target\na,b\n\ufeffsource,target\nb,c\n", PATH, {0}},
        {"\ufeff1,2\n\ufeff2,3\n", NUMBERED_PATH, {0}},
        {"| Von | Nach |\n|:---|---:|\n| a | b |\n| b | c |\n", PATH, {0}},
        {"source  target\n------  ------\na       b\nb       c\n", PATH, {0}},
        {" src | dst \n-----+-----\n a   | b\n b   | c\n", PATH, {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void footers_and_units(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"source,target\na,b\nb,c\n\nSource: HR survey, 2024\n", PATH, {0}},
        {"source;target\r\na;b\r\nb;c\r\n;\r\n\"Note: x\";\r\nSource: y;", PATH, {0}},
        {"Source,Target,Weight\na,b,1.5\nb,c,2\nTotal,,3.5\n", WEIGHTED_PATH, {0}},
        {"u,v\n1,2\n2,3\nTotal,\n", NUMBERED_PATH, {0}},
        {" src | dst \n-----+-----\n a   | b\n b   | c\n(2 rows)\n\n", PATH, {0}},
        {"From,To,Weight\n(city),(city),[km]\na,b,1.5\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"From,To,Weight\n,,km\na,b,1.5\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"from,to\n(a),(b)\n(b),c\n", "(a) (b) c | (a)-(b) (b)-c", {0}},
        {"from,to\n(a),(b)\nc,d\n", "(a) (b) c d | (a)-(b) c-d", {.comments = "none"}},
        {"from,to\na,b\nTotal,b\n", "a b Total | a-b b-Total", {0}},
        {"from,to\na,b\nTotal,\nb,c\n", "!line 3: the target", {0}},
        {"from,to\na,b\n\nNote: x,b\n", "a b Note: x | a-b b-Note: x", {.comments = "none"}},
        {"from,to\na,\"b\n\nNote: x\"\n", "a b\n\nNote: x | a-b\n\nNote: x", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void footers_are_found_across_chunks(void **state)
{
    (void)state;
    enum { ROWS = 6 << 14 }; /* past the sample, and about the end of a chunk */
    static const char footer[] = "\nNote: a,b\nSource: c,d\n";
    static char text[(size_t)4 * ROWS + 64];
    for (size_t rows = ROWS - 8; rows < ROWS + 4; rows++) {
        for (size_t i = 0; i < 4 * rows; i++)
            text[i] = "1,2\n"[i % 4];
        memcpy(text + 4 * rows, footer, sizeof footer);
        simgraph_graph *graph = read_text(text);
        assert_string_equal(describe(graph), "1 2 | 1-2");
        simgraph_graph_free(graph);
    }
}

static void row_names(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {",source,target\n0,a,b\n1,b,c\n", PATH, {0}},
        {"Unnamed: 0,gene,partner\n0,a,b\n1,b,c\n", PATH, {0}},
        {"\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,3\n", NUMBERED_PATH, {0}},
        {"\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", PATH, {0}},
        {"V1 V2\n1 a b\n2 b c\n3 a b\n4 a b\n5 a b\n", PATH, {0}},
        {"n,gene1,gene2\n1,a,b\n2,b,c\n", PATH, {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void ends_among_other_columns(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"timestamp,sender,recipient\n2024-01-01 10:00:00,a,b\n2024-01-02 9:00:00,b,c\n",
         PATH,
         {0}},
        {"date,recipient,sender\n1/5/24,b,a\n",
         "a b | a>b",
         {.direction = SIMGRAPH_DIRECTION_DIRECTED}},
        {"message_id,sender,recipient\n7,a,b\n9,b,c\n", PATH, {0}},
        {"id,date,sender,recipient\n7,1/5/24,a,b\n9,2/5/24,b,c\n", PATH, {0}},
        {"season,home_team,away_team\n2020,a,b\n2020,b,c\n", PATH, {0}},
        {"When,Caller,Callee\n\"May 1, 2024\",a,b\n\"May 1, 2024\",b,c\n", PATH, {0}},
        {"Label,Source,Target\nx,a,b\ny,a,c\n", "a b c | a-b a-c", {0}},
        {"t,i,j\n0,1,2\n20,2,3\n", NUMBERED_PATH, {0}},
        {"League,Home,Away\nx,a,b\nx,b,c\n", PATH, {0}},
        {"head_id:token\trelation_id:token\ttail_id:token\na\tis\tb\nb\thas\tc\n", PATH, {0}},
        {":START_ID(Cat)|:END_ID(Cat)|since:LONG\n1|2|2031\n2|3|2032\n", NUMBERED_PATH, {0}},
        {"#ID(s) partner A\tID(s) partner B\tMethod\na\tb\tx y\nb\tc\tx y\n", PATH, {0}},
        {"user_id,user_name,friend_id,friend_name\n1,Al,2,Bo\n2,Bo,3,Cy\n", NUMBERED_PATH, {0}},
        {"V1,V2,V3\na,b,1\nb,c,2\n", PATH, {0}},
        {"a,b,2024-01-01\nb,c,2024-01-02\n", PATH, {0}},
        {"1 2 1700000037\n2 3 1700000074\n", NUMBERED_PATH, {0}},
        {"1700000001 1700000002 5\n", "1700000001 1700000002 | 1700000001-1700000002", {0}},
        {"user,item,rating\na,7,5\nb,7,3\n", "a 7 b | a-7 7-b", {0}},
        {"user_id,friend_id,group_id\n1,2,9\n2,3,9\n", NUMBERED_PATH, {0}},
        {"Name,Manager,Team\nann,bob,x\nbob,cy,x\n", NAMED_PATH, {0}},
        {"Drug,Target,Source\na,b,x\nb,c,x\n", PATH, {.source_column = "1", .target_column = "2"}},
        {"movieId,title,genres\n1,Up,x\n2,Heat,x\n", "m:1=Up m:2=Heat |", {.source_type = "m"}},
        {"id,name\n1,Ann\n2,Bob\n", "1=Ann 2=Bob |", {0}},
        {"movie_id,name\n1,Ann\n1,Bob\n", "1 Ann Bob | 1-Ann 1-Bob", {0}},
    };
    check_cases(cases, COUNT(cases));
}

static void weights_and_costs(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"source,target,WEIGHT\na,b,1.5\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"from,to,Weight (kg)\na,b,1.5\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"weight,from,to\n15e-1,a,b\n+2,b,c\n", WEIGHTED_PATH, {0}},
        {"source,target,weight\na,b,-1\nb,c,x\n", PATH, {.unweighted = true}},
        {"a b 1.5\nb c 2\n", PATH, {0}},
        {"a b 1.5\nb c 2\n", WEIGHTED_PATH, {.weight = "3"}},
        {"a b 1,5\nb c 2\n", WEIGHTED_PATH, {.weight = "3"}},
        {"from,to,year,Count\na,b,1999,1.5\nb,c,2001,2\n", WEIGHTED_PATH, {.weight = "count"}},
        {"source,target,weight\na,b,\"1,5\"\nb,c,2\n", WEIGHTED_PATH, {0}},
        {"source,target,weight\na,b,\"1,234.5\"\n", "a b | a-b:1234.5", {0}},
        {"source;target;weight\na;b;1.234,5\n", "a b | a-b:1234.5", {0}},
        {"source;target;weight\na;b;1\u00a0234,5\n", "a b | a-b:1234.5", {0}},
        {"source;target;weight\na;b;1.234\nb;c;0,5\n", "a b c | a-b:1234 b-c:0.5", {0}},
        {"source;target;weight\na;b;1.234\n", "a b | a-b:1.234", {.decimal_mark = '.'}},
        {"source,target,weight\na,b,1.234\n", "a b | a-b:1.234", {0}},
        {"source,target,weight\na,b,0\nb,c,1\nb,c,2\n", "a b c | b-c:3", {0}},
        {"a b 1\nb a 2\n", "a b | a-b:2", {.weight = "3", .mirrored = SIMGRAPH_MIRRORED_MAX}},
        {"from,to,km\na,b,4\n", "a b | a-b/4", {.cost = "km"}},
        {"from,to,weight\na,b,4\n", "a b | a-b:4/4", {.cost = "weight"}},
    };
    check_cases(cases, COUNT(cases));
}

static void exports_of_other_programs(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"% sym unweighted\n% 2 3 3\n1 2 1 99\n2 3 1 99\n", "1 2 3 | 1-2@99 2-3@99", {0}},
        {"% sym positive\n1 2 5\n2 3\n3 2 2\n", "1 2 3 | 1-2:5 2-3:3", {0}},
        {"# Directed graph: x\n1 2\n2 3\n", "1 2 3 | 1>2 2>3", {0}},
        {"# Directed graph: x\n1 2\n2 1\n", "1 2 | 1-2", {0}},
        {"# Directed graph: x\n1 2\n2 3\n",
         NUMBERED_PATH,
         {.direction = SIMGRAPH_DIRECTION_UNDIRECTED}},
        {"# From   To\tRelationship\n1\t2\t-1\n2\t3\t1\n", NUMBERED_PATH, {0}},
        {"% asym posweighted\n1 2 .5\n", "1 2 | 1>2:0.5", {0}},
        {"% asym posweighted\n1 2 1\n2 1 2\n",
         "1 2 | 1-2:3",
         {.direction = SIMGRAPH_DIRECTION_UNDIRECTED}},
        {"% bip unweighted\n1 1\n", "left:1 right:1 | 1-1", {0}},
        {"% bip unweighted\n1 1\n", "a:1 b:1 | 1-1", {.source_type = "a", .target_type = "b"}},
        {"Source,Target,Type,Label,Weight\na,b,Undirected,,1.5\nb,c,Undirected,,2\n",
         WEIGHTED_PATH,
         {0}},
        {"Source,Target,Type\na,b,Directed\nb,c,Undirected\n", "a b c | a>b b>c c>b", {0}},
        {"Source,Target,Type\na,b,friend\nb,c,foe\n", PATH, {0}},
        {"protein1 protein2 combined_score\na b 1.5\nb c 2\n",
         WEIGHTED_PATH,
         {.weight = "combined_score"}},
        {"#node1\tnode2\tscore\na\tb\t0.4\nb\tc\t0.9\n", PATH, {0}},
        {"a b {'weight': 1.5, 'kind': 'x'}\nb c {'weight': np.float64(2.0)}\n", WEIGHTED_PATH, {0}},
        {"a b {}\nb c {}\n", PATH, {0}},
        {"a pp b\nb pd c\n", PATH, {.source_column = "1", .target_column = "3"}},
        {"a b\nb a\n", "a b | a>b b>a", {.direction = SIMGRAPH_DIRECTION_DIRECTED}},
    };
    check_cases(cases, COUNT(cases));
}

static void types_lists_and_names(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"userId,movieId\n1,1\n",
         "user:1 movie:1 | 1-1",
         {.source_type = "user", .target_type = "movie"}},
        {"userId,movieId\n1,2\n2,3\n", "x:1 x:2 x:3 | 1-2 2-3", {.source_type = "x"}},
        {"userId,movieId\n1,8\n2,8\n", "1 8 2 | 1-8 8-2", {0}},
        {"source,target,source_type,target_type\n1,2,p,m\n3,1,m,p\n",
         "p:1 m:2 m:3 | 1-2 1-3",
         {.source_type = "p", .target_type = "m"}},
        {"source,target,source_type,target_type\n1,1,p,m\n",
         "!own types, such as 'p'; leave out --types",
         {.source_type = "node"}},
        {"source,target,source_type,target_type\n1,1,p,m\n1,1,m,g\n", "p:1 m:1 g:1 | 1-1 1-1", {0}},
        {"film_id,genres\nf,x|y\ng,\nh, y \n", "f x y g h | f-x f-y y-h", {.split = "|"}},
        {"Name,Genes\nd,\"x, y\"\n", "d x y | d-x d-y", {.split = ","}},
        {"id,title\n1,Up\n", "1=Up |", {.source_column = "id", .names = "title"}},
        {"movieId,title,genres\n1,Up,x\n",
         "m:1=Up g:x | 1-x",
         {.source_column = "movieId",
          .target_column = "genres",
          .source_type = "m",
          .target_type = "g"}},
    };
    check_cases(cases, COUNT(cases));
}

static void adjacency_lists(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"#made by a program\n# today\na b c\nb c\nd\n",
         "a b c d | a-b a-c b-c",
         {.format = "adjlist"}},
        {"1: 2 3\r\n4:\r\n", "1 2 3 4 | 1-2 1-3", {.format = "adjlist"}},
        {"a,\"b, x\",c,\nc,,d\n", "a b, x c d | a-b, x a-c c-d", {.format = "adjlist"}},
        {"Name,Friend 1,Friend 2\na,b,c\n",
         "a b c | a-b a-c",
         {.format = "adjlist", .header = SIMGRAPH_HEADER_PRESENT}},
        {"0 0 1\n1 1\n",
         "u:0 i:0 i:1 u:1 | 0-0 0-1 1-1",
         {.format = "adjlist", .source_type = "u", .target_type = "i"}},
        {"a b\n", "!--weight does not apply", {.format = "adjlist", .weight = "3"}},
    };
    check_cases(cases, COUNT(cases));
}

static void repeats_and_least_weights(void **state)
{
    (void)state;
    static const double zero = 0;
    static const double two = 2;
    static const file_case cases[] = {
        {"a b\nb a\na b\nb c\n", "a b c | a-b:3 b-c:1", {.count_repeats = true}},
        {"a b\nb a\nb c\nc c\nc c\n", "a b c | a-b:2", {.count_repeats = true, .min_weight = &two}},
        {"a b\nb a\nb c\n",
         "a b c | a-b",
         {.count_repeats = true, .min_weight = &two, .unweighted = true}},
        {"from,to,weight\na,b,2\nb,c,-1\n", "a b c | a-b:2", {.min_weight = &zero}},
        {"a b 5\nb c 1\n", "a b c | a-b", {.weight = "3", .min_weight = &two, .unweighted = true}},
        {"a,b,8,1600000000\nb,a,3,1600000001\nb,c,-2,1600000002\n",
         "a b c | a-b",
         {.min_weight = &zero}},
        {"a b 1\nb c -2\n", PATH, {.unweighted = true}},
        {"*Vertices 2\n*Edges\n1 2 1\n", "1 2 |", {.min_weight = &two}},
        {"a b\nb c\n", "!--min-weight needs weights", {.min_weight = &two}},
        {"from,to,km,fare\na,b,1,2\n", "!--min-weight needs weights", {.min_weight = &two}},
    };
    check_cases(cases, COUNT(cases));
}

static void utf_16_is_read_on_request(void **state)
{
    (void)state;
    static const char text[] = "\xff\xfe"
                               "a\0\t\0b\0\r\0\n\0b\0\t\0c\0";
    simgraph_graph *graph = NULL;
    assert_fails(simgraph_graph_read_memory(ctx, text, sizeof text - 1, NULL, &graph),
                 SIMGRAPH_ERROR_INPUT, "--encoding utf-16");
    simgraph_read_options options = {sizeof options, .encoding = "utf-16"};
    assert_ok(simgraph_graph_read_memory(ctx, text, sizeof text - 1, &options, &graph));
    assert_string_equal(describe(graph), PATH);
    simgraph_graph_free(graph);
}

static void the_origin_tells_what_was_assumed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Links\n\nfrom;to;weight\na;b;1,5\nb;b;1\n",
         "memory (table, semicolon-separated, header, title skipped, ends from columns 'from' and "
         "'to', weights from column 'weight', decimal commas): 2 nodes, 1 edge, undirected, "
         "weighted, 1 loop dropped"},
        {"from,to\na,b\n\nSource: HR, 2024\n", "footer 'Source: HR, 2024' skipped"},
        {"from,to\na,b\n\nMade by Ann, 2024\n", "last row 'Made by Ann' read as an edge"},
        {"from,to\n(city),(city)\na,b\n", "header, units skipped"},
        {"from,to,year,Gewicht\na,b,1999,2\n", "'Gewicht' unused, times in column 'year' unused)"},
        {"movieId,title,genres\n1,Up,x\n",
         "nodes from column 'movieId', names from column 'title')"},
        {"1 2 1700000037\n2 3 1700000074\n", "times in column 3 unused"},
        {"1,2\n2,NA\n", "'NA' read as a node"},
        {"from,to\na,b\nfrom,to\n", "header repeated in 1 of the rows"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        simgraph_graph *graph = read_text(cases[i][0]);
        if (!strstr(simgraph_graph_origin(graph), cases[i][1]))
            fail_msg("no '%s' in: %s", cases[i][1], simgraph_graph_origin(graph));
        simgraph_graph_free(graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(separators_and_line_ends),
                                       cmocka_unit_test(labels_stay_text),
                                       cmocka_unit_test(comments),
                                       cmocka_unit_test(headers_and_titles),
                                       cmocka_unit_test(footers_and_units),
                                       cmocka_unit_test(footers_are_found_across_chunks),
                                       cmocka_unit_test(row_names),
                                       cmocka_unit_test(ends_among_other_columns),
                                       cmocka_unit_test(weights_and_costs),
                                       cmocka_unit_test(exports_of_other_programs),
                                       cmocka_unit_test(types_lists_and_names),
                                       cmocka_unit_test(adjacency_lists),
                                       cmocka_unit_test(repeats_and_least_weights),
                                       cmocka_unit_test(utf_16_is_read_on_request),
                                       cmocka_unit_test(the_origin_tells_what_was_assumed)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
