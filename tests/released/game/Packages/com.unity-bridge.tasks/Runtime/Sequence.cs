using Behaviours.Graph;
using Behaviours.Graph.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>Runs each output to its end, from the top down.</summary>
    [Task(Title = "Sequence")]
    [Input(Title = "Sync", Order = 0)]
    [Output(Title = "First", Order = 0)]
    [Output(Title = "Second", Order = 1)]
    [Output(Title = "Third", Order = 2)]
    [Output(Title = "Fourth", Order = 3)]
    [Output(Title = "Finished", Order = 4)]
    public class Sequence : Task
    {
        void Sync(RuntimeTaskData data)
        {
            Ports.Fire(data, "First");
            Ports.Fire(data, "Second");
            Ports.Fire(data, "Third");
            Ports.Fire(data, "Fourth");
            Ports.Fire(data, "Finished");
        }
    }
}
